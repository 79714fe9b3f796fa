import numpy as np

def minmax_scale(train,test):
    m,rg=train.min(0),np.ptp(train,axis=0)
    rg[rg==0]=1
    return (train-m)/rg,(test-m)/rg

def pinball_loss(y,pred,tau):
    return np.maximum(tau*(y-pred),(tau-1)*(y-pred)).mean()

def pinball_gradient(X,y,theta,tau):
    return ((y<X@theta)-tau)@X/len(X)

def clip_gradient(grad,max_norm):
    return grad*(max_norm/max(max_norm,(grad@grad)**.5))

def fit_quantile(train,y,test,tau,lr,max_norm,steps):
    A,T=[np.c_[np.ones(len(M)),M] for M in minmax_scale(train,test)]
    th=np.r_[y.mean(),np.zeros(train.shape[1])]
    ws=[th]
    for k in range(steps):
        th=th-lr*(k+1)**-.5*clip_gradient(pinball_gradient(A,y,th,tau),max_norm)
        ws.append(th)
    return th,np.array([pinball_loss(y,A@v,tau) for v in ws]),T@th

def interval_report(y,lower,upper,alpha):
    hit=lower<=y<=upper
    return hit.mean(),(upper-lower).mean(),pinball_loss(y,lower,alpha/2)+pinball_loss(y,upper,1-alpha/2)
