import numpy as np

def minmax_scale(train,test):
    m,d=train.min(0),np.ptp(train,axis=0)
    d[d==0]=1
    return (train-m)/d,(test-m)/d

def pinball_loss(y,pred,tau):
    return np.maximum(tau*(y-pred),(tau-1)*(y-pred)).mean()

def pinball_gradient(X,y,theta,tau):
    return ((y<X@theta)-tau)@X/len(X)

def clip_gradient(grad,max_norm):
    return grad*(max_norm/max(max_norm,(grad@grad)**.5))

def fit_quantile(train,y,test,tau,lr,max_norm,steps):
    P,T=[np.c_[np.ones(len(M)),M] for M in minmax_scale(train,test)]
    w=np.r_[np.quantile(y,tau),np.zeros(train.shape[1])]
    path=[w]
    for k in range(steps):
        w=w-lr*(k+1)**-.5*clip_gradient(pinball_gradient(P,y,w,tau),max_norm)
        path.append(w)
    return w,np.array([pinball_loss(y,P@v,tau) for v in path]),T@w

def interval_report(y,lower,upper,alpha):
    hit=(y>=lower)&(y<=upper)
    return hit.mean(),(upper-lower).mean(),pinball_loss(y,lower,alpha/2)+pinball_loss(y,upper,1-alpha/2)
